"""Tagged text and vectors, as people save them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.words import files
from engine.words.files import read_conll, read_glove

IOB2 = "Zoë B-PER\nLee I-PER\nOmar B-PER\n# O\n\n#paris B-LOC\nis O\n"
MEANING = [
    [("Zoë", "PER", True), ("Lee", "PER", False), ("Omar", "PER", True), ("#", "O", False)],
    [("#paris", "LOC", True), ("is", "O", False)],
]
GLOVE = 'the 0.5 -1 2e-3\n" 1 2 3\n1990 4 5 6\ncafé 7 8 9\n'
SAVED = {
    "as it is": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "converted twice": lambda text: text.replace("\n", "\r\r\n"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "aligned": lambda text: text.replace(" ", "   ").replace("\n", " \n"),
    "padded": lambda text: f"\n\n{text}\n \n",
    "no last line end": str.rstrip,
    "decomposed": lambda text: text.replace("ë", "e\u0308").replace("é", "e\u0301"),
}


def meaning(corpus):
    sentences = [[] for _ in range(corpus.sentences[-1] + 1)]
    for token, tag, opens, sentence in zip(corpus.tokens, corpus.tags, corpus.opens, corpus.sentences, strict=True):
        sentences[sentence].append((corpus.words[token], corpus.classes[tag], opens))
    return sentences


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_how_a_file_was_saved_changes_nothing(save):
    assert meaning(read_conll(save(IOB2))) == MEANING
    vectors = read_glove(save(GLOVE))
    assert vectors.words == ["the", '"', "1990", "café"]
    assert vectors.values.tolist() == [[0.5, -1, 0.002], [1, 2, 3], [4, 5, 6], [7, 8, 9]]


@pytest.mark.parametrize(
    "text",
    [
        "Zoë I-PER\nLee I-PER\nOmar B-PER\n# O\n\n#paris I-LOC\nis O",
        "Zoë B-PER\nLee E-PER\nOmar S-PER\n# O\n\n#paris S-LOC\nis O",
        "Zoë B-PER\nLee L-PER\nOmar U-PER\n# O\n\n#paris U-LOC\nis O",
        "-DOCSTART- -X- -X- O\n\n" + IOB2.replace(" ", " NNP I-NP ").replace("\n\n", "\n-DOCSTART- -X- O O\n"),
        "word tag\n" + IOB2,
        "# id = 1\n" + IOB2.replace("\n\n", "\n\n# sent_id = 2\n# text = #paris is\n"),
        "0\tZoë\tB-PER\n1\tLee\tI-PER\n2\tOmar\tB-PER\n3\t#\tO\n\n0\t#paris\tB-LOC\n1\tis\tO",
    ],
    ids=["IOB1", "IOBES", "BILOU", "CoNLL-2003", "header", "comments", "numbered"],
)
def test_every_dialect_of_conll_means_the_same(text):
    assert meaning(read_conll(text)) == MEANING


def test_summaries_count_what_was_read():
    classes = {"O": 2, "LOC": 1, "PER": 3}
    assert read_conll(IOB2).summary() == {"sentences": 2, "words": 6, "distinct_words": 6, "classes": classes}
    vectors = read_glove(f"7 3\n{GLOVE}the 0 0 0\n. . . 1 1 1\n\x85 2 2 2")
    assert vectors.summary() == {"words": 6, "dimensions": 3, "repeated": 1}
    assert (vectors.words[-2:], vectors.values[0, 0]) == ([". . .", "\x85"], 0.5)


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (read_conll, " \n", "no words"),
        (read_conll, IOB2 + "lost\n", "line 8: expected 2 columns, as on most lines, but 'lost' has 1"),
        (read_conll, IOB2.replace(" O", " 0"), "line 4: expected the letter O"),
        (read_conll, "word,tag\nParis,LOC\n", "line 1: expected 2 to 4 columns"),
        (read_conll, "a O\nb O\n", "every word has the tag 'O'"),
        (read_conll, IOB2.replace("\n", "\n\n"), "every sentence has one word"),
        (read_conll, "a O\nb X\n" * 1001, "line 1: this sentence has over 2,000 words"),
        (read_conll, "".join(f"O word{k}\n" for k in range(101)), "101 different tags"),
        (read_conll, "a" * 1001 + " O\nb X", "line 1: a word or a tag may have 1,000 characters"),
        (read_conll, "\n" * (files.MAX_LINES + 1), "the number of lines"),
        (read_glove, "", "no vectors"),
        (read_glove, GLOVE + "cut 1 2", "line 5: expected 3 numbers after 'cut', as on other lines, not 2"),
        (read_glove, GLOVE + "long 1 2 3 4", "line 5: expected 3 numbers after 'long', as on other lines, not 4"),
        (read_glove, GLOVE + "a 1 nan 3", "line 5: .* not 'nan'"),
        (read_glove, GLOVE + "a 1 1e300 3", "line 5: .* not '1e300'"),
        (read_glove, GLOVE.replace(".", ","), "line 1: .* not '0,5'"),
        (read_glove, IOB2, "line 1: expected a word and 2 to 1,024 numbers"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


WORDS = st.text(st.sampled_from("aZ9é.,#\"'<%=漢"), min_size=1, max_size=4)


@given(st.lists(st.lists(st.tuples(WORDS, st.sampled_from(["O", "B-X", "B-Y"])), min_size=1, max_size=4), max_size=4))
def test_any_words_are_read_back(sentences):
    sentences = [[("a", "O"), ("b", "B-X")], *sentences]
    text = "\n\n".join("\n".join(map(" ".join, sentence)) for sentence in sentences)
    assert meaning(read_conll(text)) == [[(word, tag[-1], tag != "O") for word, tag in each] for each in sentences]


@given(st.text(st.sampled_from("a1OB-#  \t\n\n\r\0")))
def test_any_text_is_read_or_refused(text):
    for read in (read_conll, read_glove):
        try:
            found = read(text)
        except InputError:
            continue
        assert found.words
        assert np.all(np.isfinite(getattr(found, "values", 0)))
