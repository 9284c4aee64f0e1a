"""What a user can say about a file. Whatever is left open is worked out from the file itself."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Text = Annotated[str, Field(max_length=1000)]
LineCount = Annotated[int, Field(ge=0, le=10**7)]
Separator = Literal["comma", "semicolon", "tab", "bar", "spaces", "wide_spaces", "none"]


class Reading(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    encoding: Text | None = Field(None, description="Such as utf-8, cp1252 or gbk.")
    separator: Separator | None = Field(
        None, description="`wide_spaces` are two or more. With `none`, a line is one value."
    )
    decimal: Literal["point", "comma"] | None = Field(None, description="The decimal mark.")
    header: bool | None = Field(None, description="Whether the table's first row names the columns.")
    worksheet: Text | None = Field(None, description="By default the visible sheet with the most values.")
    skip: LineCount | None = Field(None, description="The number of lines above the table.")
    skip_end: int | None = Field(None, ge=0, le=1000, description="The number of last rows that are no data.")
    quotes: bool = Field(True, description='Whether "…" encloses a value. If not, the marks are part of it.')
    uneven_rows: Literal["refuse", "fill", "skip"] = Field(
        "refuse", description="Refuse rows of another length, fill short ones up with gaps, or leave them all out."
    )
    missing_values: list[Text] = Field([], max_length=100, description="More values that mean missing, such as -200.")
    kept_labels: list[Text] = Field([], max_length=100, description="Words such as NA that are labels after all.")
    text_columns: list[Text] = Field([], max_length=5000, description="Columns to read as text, by name.")
    number_columns: list[Text] = Field(
        [], max_length=5000, description="Columns to read as numbers, by name. Their other values count as missing."
    )
