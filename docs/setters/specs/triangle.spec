# Row i has i numbers
N: 1..500
repeat N
    row[index]: 0..9999
end
