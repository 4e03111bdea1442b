"""Needs the packages that embed.py names, and downloads its model, so `.ci/run` leaves it out."""

import pandas as pd
from embed import embed

import fewlabel


def test_messages_that_share_no_word_are_matched_by_their_meaning():
    texts = ["I lost my card", "I want a refund", "Wallet stolen yesterday", "Give the money back"]
    frame = pd.DataFrame({"id": range(4), "topic": ["lost", "refund", None, None]})
    predicted = fewlabel.predict(frame, "topic", embeddings=embed(texts), quiet=True)
    assert list(predicted["topic_predicted"]) == ["lost", "refund", "lost", "refund"]
