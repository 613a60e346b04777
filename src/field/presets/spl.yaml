# RoboCup Standard Platform League: the 9 by 6 m field of its rule book.
colors: {field: green, white: white, black: black}
floor: {color: field, size: [10.4, 7.4]}
lines:
  color: white
  width: 0.05
  segments:
    - [-4.5, -3, 4.5, -3]  # boundary
    - [-4.5, 3, 4.5, 3]
    - [-4.5, -3, -4.5, 3]
    - [4.5, -3, 4.5, 3]
    - [0, -3, 0, 3]  # halfway line
    - [-2.85, -2, -2.85, 2]  # penalty areas
    - [-4.5, -2, -2.85, -2]
    - [-4.5, 2, -2.85, 2]
    - [2.85, -2, 2.85, 2]
    - [4.5, -2, 2.85, -2]
    - [4.5, 2, 2.85, 2]
    - [-3.9, -1.1, -3.9, 1.1]  # goal areas
    - [-4.5, -1.1, -3.9, -1.1]
    - [-4.5, 1.1, -3.9, 1.1]
    - [3.9, -1.1, 3.9, 1.1]
    - [4.5, -1.1, 3.9, -1.1]
    - [4.5, 1.1, 3.9, 1.1]
    - [-3.25, 0, -3.15, 0]  # penalty marks
    - [-3.2, -0.05, -3.2, 0.05]
    - [3.15, 0, 3.25, 0]
    - [3.2, -0.05, 3.2, 0.05]
  arcs:
    - [0, 0, 0.75, 0, 6.2832]  # centre circle
movables:
  - {name: ball, color: white, diameter: 0.1}  # with black patches
