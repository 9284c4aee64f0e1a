"""What makes the step loop fast. There is no machine learning in here: a reader can skip this folder."""
