# IEEE Very Small Size Soccer, three a side. The layout is that of the league's referee software;
# the walls and the lines' width are not checked against the rule book.
colors: {field: black, white: white, orange: orange, yellow: yellow, blue: blue,
         pink: pink, green: green, red: red, cyan: cyan, purple: purple}
floor: {color: field, size: [1.5, 1.3]}
walls: {color: white, height: 0.05}
lines:
  color: white
  width: 0.003
  segments:
    - [0, -0.65, 0, 0.65]  # halfway line
    - [-0.75, -0.2, -0.75, 0.2]  # goal lines
    - [0.75, -0.2, 0.75, 0.2]
    - [-0.6, -0.35, -0.6, 0.35]  # goal areas
    - [-0.75, -0.35, -0.6, -0.35]
    - [-0.75, 0.35, -0.6, 0.35]
    - [0.6, -0.35, 0.6, 0.35]
    - [0.75, -0.35, 0.6, -0.35]
    - [0.75, 0.35, 0.6, 0.35]
  arcs:
    - [0, 0, 0.2, 0, 6.2832]  # centre circle
movables:
  - {name: ball, color: orange, diameter: 0.0427}
markers: vsss
