program heat
  use settings
  use conduction
  use output
  implicit none

  real(dp), allocatable :: t(:), history(:, :)
  integer :: k, step

  call read_settings('input.nml')
  if (fourier_number() > 0.5_dp) error stop 'the time step is too long'

  allocate (t(points), history(points, records))
  t = ambient
  t(1) = furnace
  do k = 1, records
    do step = 1, steps_per_record
      call advance(t)
    end do
    history(:, k) = t
  end do

  call write_summary('summary.csv', history)
  call write_npy('temperature.npy', history)
  print '(i0, a, i0, a)', records, ' records of ', points, ' points'
end program
