"""A renderer that shares nothing with the simulator: flat paint, and mirrors as formulas."""

import numpy as np

WIDTH, HEIGHT = 640, 480
HALF_FLOOR = np.array([1.215, 0.91])
BALL_RADIUS = 0.0325
LINES = [(0, y, 0.965, 0.01) for y in (-0.65, 0.65)] + [  # Centres and half sizes.
    box for side in (-1, 1) for box in [
        (0.955 * side, 0, 0.01, 0.66), (0.725 * side, 0, 0.01, 0.35),
        (0.84 * side, -0.34, 0.115, 0.01), (0.84 * side, 0.34, 0.115, 0.01)]]

# Angle from straight down, as a share of the rim's, by the share of the rim's radius.
PROFILES = [lambda u: u ** 1.4, lambda u: u ** 0.75, lambda u: 0.3 + 0.7 * u,
            lambda u: np.arcsin(0.93 * u) / np.arcsin(0.93),
            lambda u: u + 0.012 * np.sin(11 * u)]


def turn(axis, angle):
    across = np.cross(np.eye(3), axis)
    return np.eye(3) + np.sin(angle) * across + (1 - np.cos(angle)) * across @ across


def blurred(image, sigma):
    weights = np.exp(-0.5 * (np.arange(-3, 4) / sigma) ** 2)
    for axis in 0, 1:
        image = sum(weight / weights.sum() * np.roll(image, shift, axis)
                    for shift, weight in zip(range(-3, 4), weights))
    return image


class Rig:
    """A random mirror on the 2020 Junior field. Rays leave it from a ring, not from a point."""

    def __init__(self, seed):
        self.random = random = np.random.default_rng(seed)
        self.height = random.uniform(0.16, 0.28)
        self.blur = random.uniform(0.5, 1.2)
        self.noise = random.uniform(1, 5)
        x, y = np.meshgrid(np.arange(WIDTH) - 319.5 - random.uniform(-25, 25),
                           np.arange(HEIGHT) - 239.5 - random.uniform(-12, 12))
        share = np.hypot(x, y) / random.uniform(205, 240)
        self.outside = share > 1
        angle = PROFILES[seed % len(PROFILES)](np.minimum(share, 1)) * random.uniform(1.65, 1.85)
        outward = np.stack([-y, x, 0 * x], -1) / np.hypot(x, y)[..., None]
        rays = np.sin(angle)[..., None] * outward - np.cos(angle)[..., None] * [0, 0, 1]
        lean = random.uniform(0, 2 * np.pi)
        tilt = turn([np.cos(lean), np.sin(lean), 0], np.radians(random.uniform(0, 3)))
        self.rays = (rays @ tilt.T).astype(np.float32)
        self.starts = (0.025 * share[..., None] * outward + [0, 0, self.height]).astype(np.float32)

    def frame(self):
        """An RGB frame, the robot's pose, and the ball's place in the robot frame."""
        random = self.random
        position, heading = random.uniform(-1, 1, 2) * [0.85, 0.7], random.uniform(-np.pi, np.pi)
        spin = turn([0, 0, 1], heading).astype(np.float32)
        starts = self.starts @ spin.T + np.float32([*position, 0])
        rays = self.rays @ spin.T
        image = np.full((HEIGHT, WIDTH, 3), 120, np.float32)
        depth = np.full((HEIGHT, WIDTH), np.inf, np.float32)

        def paint(distance, where, color):
            nearer = where & (distance > 0) & (distance < depth)
            depth[nearer] = distance[nearer]
            image[nearer] = color

        def plane(axis, level):
            rate = np.where(rays[..., axis], rays[..., axis], 1e-9)
            distance = (level - starts[..., axis]) / rate
            return distance, *np.moveaxis(starts + distance[..., None] * rays, -1, 0)

        def sphere(place, radius, color):
            away = np.float32([*place, radius]) - starts
            distance = (away * rays).sum(-1)
            paint(distance, (away * away).sum(-1) - distance ** 2 < radius ** 2, color)

        def free_place(reach):
            while True:
                place = position + random.uniform(-reach, reach, 2)
                on_field = all(abs(place) < [0.95, 0.8])
                if on_field and 0.25 < np.linalg.norm(place - position) < reach:
                    return place

        distance, x, y, _ = plane(2, 0)
        for left, top, across, down in LINES:
            paint(distance, (abs(x - left) < across) & (abs(y - top) < down), (225, 228, 222))
        paint(distance, (abs(x) < HALF_FLOOR[0]) & (abs(y) < HALF_FLOOR[1]), (45, 130, 65))
        paint(distance / 2, np.hypot(x - position[0], y - position[1]) < 0.11, (55, 52, 60))
        for side, color in (-1, (225, 200, 40)), (1, (35, 80, 200)):
            distance, _, y, z = plane(0, 1.039 * side)
            paint(distance, (abs(y) < 0.3) & (z > 0) & (z < 0.1), color)
            for axis in 0, 1:
                distance, _, _, z = plane(axis, side * HALF_FLOOR[axis])
                paint(distance, (z > 0) & (z < 0.22), (22, 22, 25))
        ball = free_place(1)
        sphere(ball, BALL_RADIUS, (245, 110, 25))
        sphere(free_place(1.2), 0.09, (70, 70, 75))

        image[self.outside] = 8
        image = blurred(image, self.blur) + random.normal(0, self.noise, image.shape)
        return (image.clip(0, 255).astype(np.uint8), (*position, heading),
                (ball - position) @ spin[:2, :2])
