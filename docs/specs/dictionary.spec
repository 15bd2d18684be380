# Words in order, with none twice, up to the end of the input
repeat 1..500
    word: string 1..20 of "a-z" sorted distinct
end
