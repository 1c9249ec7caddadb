"""Four-step Sarsa with the textbook's indices."""

import gymnasium as gym
import numpy as np

N, ALPHA, GAMMA = 4, 0.3, 0.95
rng = np.random.default_rng(20)
env = gym.make("CliffWalking-v1")
Q = np.zeros((48, 4))


def pi(s):
    return int(rng.integers(4) if rng.random() < 0.1 else Q[s].argmax())


for episode in range(40):
    S = [env.reset(seed=episode)[0]]
    A, R = [pi(S[0])], [0]
    T, t, tau = float("inf"), 0, 0
    while tau != T - 1:
        if t < T:
            s, r, done, _, _ = env.step(A[t])
            S.append(s)
            R.append(r)
            if done:
                T = t + 1
            else:
                A.append(pi(s))
        tau = t - N + 1
        if tau >= 0:
            G = sum(GAMMA ** (i - tau - 1) * R[i] for i in range(tau + 1, min(tau + N, T) + 1))
            if tau + N < T:
                G += GAMMA**N * Q[S[tau + N], A[tau + N]]
            Q[S[tau], A[tau]] += ALPHA * (G - Q[S[tau], A[tau]])
        t += 1
print(Q[36])
