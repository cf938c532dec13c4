      double precision function blend(first, second)
      double precision first, second
      blend = 0.75d0 * first + 0.25d0 * second
      end

      double precision function damp(value, t)
      double precision value, t
      damp = value * 0.5d0
      if (damp .gt. t) damp = t
      damp = damp + t
      end

      subroutine tick(clock, cell)
      double precision clock, cell
      clock = clock + 1
      cell = cell * 0.5d0 + clock
      end
