! Heat conduction along a rod, by explicit finite differences.
module conduction
  use settings
  implicit none

contains

  ! The scheme is stable while this is below about one half.
  real(dp) function fourier_number()
    real(dp) :: dx

    dx = length / (points - 1)
    fourier_number = diffusivity * time_step / (dx * dx)
  end function

  subroutine advance(t)
    real(dp), intent(inout) :: t(points)
    real(dp) :: old(points + 1), r, curvature
    integer :: i

    r = fourier_number()
    old(:points) = t
    old(points + 1) = t(points - 1)  ! a mirror image insulates the tip
    do i = 2, points
      curvature = (old(i - 1) + old(i + 1)) - 2 * old(i)
      t(i) = (old(i) + r * curvature) - (cooling * time_step) * (old(i) - ambient)
    end do
  end subroutine

end module
