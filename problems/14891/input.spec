repeat 4
    teeth: string 8 of "01"
end
K: 1..100
repeat K
    gear: 1..4, direction: {1, -1}
end
