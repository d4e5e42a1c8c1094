! The settings of a run, from a namelist.
module settings
  use, intrinsic :: iso_fortran_env, only: dp => real64
  implicit none

  real(dp) :: length, diffusivity, ambient, furnace, cooling, time_step
  integer :: points, steps_per_record, records

  namelist /rod/ length, points, diffusivity, ambient, furnace, cooling
  namelist /run/ time_step, steps_per_record, records

contains

  subroutine read_settings(path)
    character(*), intent(in) :: path
    integer :: unit

    open (newunit=unit, file=path, status='old', action='read')
    read (unit, nml=rod)
    read (unit, nml=run)
    close (unit)
  end subroutine

end module
