! Writes the results. The first index of a history is the point, and the second the record.
module output
  use settings
  implicit none

contains

  subroutine write_summary(path, history)
    character(*), intent(in) :: path
    real(dp), intent(in) :: history(points, records)
    integer :: unit, k

    open (newunit=unit, file=path, status='replace', action='write')
    write (unit, '(a)') 'step,mean,tip'
    do k = 1, records
      write (unit, '(i0, 2(",", f0.4))') &
        k * steps_per_record, sum(history(:, k)) / points, history(points, k)
    end do
    close (unit)
  end subroutine

  ! NumPy sees these same bytes as a row for each record.
  subroutine write_npy(path, history)
    character(*), intent(in) :: path
    real(dp), intent(in) :: history(points, records)
    character(117) :: header
    integer :: unit

    write (header, '(a, i0, a, i0, a)') &
      "{'descr': '<f8', 'fortran_order': False, 'shape': (", records, ", ", points, ")}"
    open (newunit=unit, file=path, access='stream', status='replace', action='write')
    write (unit) char(147), 'NUMPY', char(1), char(0), char(len(header) + 1), char(0)
    write (unit) header, new_line('a'), history
    close (unit)
  end subroutine

end module
