"""The kind `hopfield`."""

from engine.kinds import Kind

KIND = Kind(prepare=NotImplemented, learner=NotImplemented, overview=NotImplemented, parts={})
