"""How much `clean` says that it freed."""

import pytest

from harness.runtime.docker.cleanup import size_of_images


@pytest.mark.parametrize(
    ("usage", "size"),
    [
        ({"LayersSize": 7}, 7),
        ({"LayersSize": 7, "ImageUsage": {"TotalSize": 7}}, 7),
        ({"ImageUsage": {"TotalCount": 1, "TotalSize": 7}}, 7),
        ({"ImageUsage": {}}, 0),
        ({}, 0),
    ],
)
def test_the_size_of_images_is_read_from_every_version_of_the_api(usage, size):
    assert size_of_images(usage) == size
