"""Q-learning in a registered grid whose states are (row, column)."""

import gymnasium as gym
import numpy as np


class Room(gym.Env):
    observation_space = gym.spaces.Tuple((gym.spaces.Discrete(4), gym.spaces.Discrete(5)))
    action_space = gym.spaces.Discrete(4)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.cell = (0, 0)
        return self.cell, {}

    def step(self, action):
        dr, dc = [(-1, 0), (0, 1), (1, 0), (0, -1)][action]
        self.cell = (min(3, max(0, self.cell[0] + dr)), min(4, max(0, self.cell[1] + dc)))
        reward = {(3, 4): 20, (1, 2): -20}.get(self.cell, -1)
        return self.cell, reward, reward != -1, False, {}


gym.register("Room-v0", entry_point=Room, max_episode_steps=25)
env = gym.make("Room-v0")
rng = np.random.default_rng(27)
Q = rng.normal(size=(4, 5, 4))
for episode in range(200):
    cell, _ = env.reset(seed=episode)
    over = late = False
    while not (over or late):
        a = rng.integers(4) if rng.random() < 0.2 else Q[cell].argmax()
        new, r, over, late, _ = env.step(a)
        Q[cell][a] += 0.3 * (r + (0 if over else 0.9 * Q[new].max()) - Q[cell][a])
        cell = new
print(Q.argmax(axis=2))
