secret: 1..100
