# RoboCup Small Size League, division B.
colors: {field: green, white: white, black: black, orange: orange, yellow: yellow, blue: blue, pink: pink, green: lime}
floor: {color: field, size: [9.6, 6.6]}
walls: {color: black, height: 0.1}
lines:
  color: white
  width: 0.01
  segments:
    - [-4.495, -2.995, 4.495, -2.995]  # boundary
    - [-4.495, 2.995, 4.495, 2.995]
    - [-4.495, -2.995, -4.495, 2.995]
    - [4.495, -2.995, 4.495, 2.995]
    - [0, -2.995, 0, 2.995]  # halfway line
    - [-4.495, 0, 4.495, 0]  # goal to goal
    - [-3.505, -0.995, -3.505, 0.995]  # defense areas
    - [-4.495, -0.995, -3.505, -0.995]
    - [-4.495, 0.995, -3.505, 0.995]
    - [3.505, -0.995, 3.505, 0.995]
    - [4.495, -0.995, 3.505, -0.995]
    - [4.495, 0.995, 3.505, 0.995]
  arcs:
    - [0, 0, 0.495, 0, 6.2832]  # centre circle
movables:
  - {name: ball, color: orange, diameter: 0.043}
markers: ssl
