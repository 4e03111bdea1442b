"""Writes reference.json with librosa and SciPy, which share no code with the crate."""

import json
from pathlib import Path

import librosa
import numpy as np
from scipy import fft, signal


def mfcc(narrow, tilt, snr):
    n = np.arange(2400)
    x = np.sin(n * n / 2000) * np.where(n < 1500, 0.5, 0.001) + 0.1
    x -= x.mean()
    energy = (librosa.util.frame(x, frame_length=400, hop_length=160) ** 2).sum(axis=0)
    x = signal.lfilter([1, tilt], 1, x)
    if narrow:
        taps = signal.firwin(129, [300, 3400], pass_zero=False, scale=False, fs=16000)
        x = np.convolve(x, taps, "same")[::2]
    if snr is not None:
        state, noise = 1, []
        for _ in x:
            state = (1664525 * state + 1013904223) % 2**32
            noise.append(12**0.5 * (state / 2**32 - 0.5))
        x = x + np.array(noise) * np.sqrt(np.mean(x**2) / 10 ** (snr / 10))
    rate, size, low, high = (8000, 256, 300, 3400) if narrow else (16000, 512, 100, 7600)
    x = signal.lfilter([1, -0.97], 1, x)
    frames = librosa.util.frame(x, frame_length=rate // 40, hop_length=rate // 100)
    power = np.abs(fft.rfft(frames * np.hamming(rate // 40)[:, None], size, axis=0)) ** 2
    bank = librosa.filters.mel(
        sr=rate, n_fft=size, n_mels=24, fmin=low, fmax=high, htk=True, norm=None, dtype=float
    )
    cepstra = librosa.feature.mfcc(S=np.log(bank @ power + 1e-10), n_mfcc=17)[1:]
    return cepstra.T[energy > energy.max() / 1000].round(5).tolist()


cases = [(False, 0.0, None), (False, 0.25, None), (True, -0.4, 25.0)]
rows = [
    ["narrow" if case[0] else "wide", {"tilt": case[1], "snr": case[2]}, mfcc(*case)]
    for case in cases
]
Path(__file__).with_name("reference.json").write_text(json.dumps(rows) + "\n")
