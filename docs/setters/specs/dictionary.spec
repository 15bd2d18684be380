# Distinct words in sorted order, one per line, until the input ends
repeat 1..500
    word: string 1..20 of "a-z" sorted distinct
end
