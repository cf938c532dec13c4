subroutine grid()
end
