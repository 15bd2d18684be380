# A grid with one start and one exit
H: 2..100, W: 2..100
repeat H
    row: string W of ".#SE"
end
require count(row == "S") == 1 and count(row == "E") == 1
