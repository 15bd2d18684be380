N: 1..20
repeat N
    tile[N]: {0, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024}
end
require any(tile != 0)
