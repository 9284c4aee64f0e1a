// Announces the kinds of learner that are neither a network nor a typed surface. Each has a folder here.

import { KINDS } from "../state/kinds.js";
import { boltzmann } from "./boltzmann/kind.js";
import { hopfield } from "./hopfield/kind.js";
import { perceptron } from "./perceptron/kind.js";
import { rnn } from "./rnn/kind.js";
import { wordWindow } from "./window/kind.js";

Object.assign(KINDS, { perceptron, rnn, window: wordWindow, hopfield, boltzmann });
