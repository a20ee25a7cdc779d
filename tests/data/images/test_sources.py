import gzip
import struct

import numpy as np
import pytest
from PIL import Image, ImageOps

from tests.data.images.generated import bands, idx_bytes, write_cifar, write_files, write_idx
from uncertainty import InputError
from uncertainty.data.images.image_set import Shape, conformed
from uncertainty.data.images.sources import read_images

GRAY, CODES = bands(2)
COLOR = bands(2, side=32, channels=3)[0]
IMAGES, LABELS = "train-images-idx3-ubyte", "train-labels-idx1-ubyte"


@pytest.mark.parametrize("packed", [False, True])
def test_idx_files_give_their_pixels_with_the_test_part_last(tmp_path, packed):
    wide = GRAY[:, :6]
    write_idx(tmp_path, "train", wide[:4], CODES[:4], packed)
    images = read_images(write_idx(tmp_path, "t10k", wide[4:], CODES[4:], packed))
    assert np.array_equal(images.pixels, wide)
    assert images.labels.tolist() == list("012012")
    assert images.in_test_part.tolist() == [False] * 4 + [True] * 2
    assert images.names[5] == "t10k-images-idx3-ubyte#1"


def test_a_file_beside_its_packed_copy_counts_once_and_can_be_the_source(tmp_path):
    write_idx(write_idx(tmp_path, "train", GRAY, CODES), "train", GRAY, CODES, packed=True)
    assert len(read_images(tmp_path)) == len(read_images(tmp_path / IMAGES)) == len(GRAY)


@pytest.mark.parametrize(
    ("codes", "first_label", "n_features"),
    [
        ([9, 0, 0, 3, 0, 2, 7, 2, 5, 5], "Ankle boot", 8),
        ([5, 0, 4, 1, 9, 2, 1, 3, 1, 4], "5", 6),
        ([9, 0, 0, 3, 0, 2, 7, 2, 5, 6], "9", 8),
    ],
)
def test_the_two_known_idx_sets_are_recognized(tmp_path, codes, first_label, n_features):
    images = read_images(write_idx(tmp_path, "train", bands(4)[0][:10], np.uint8(codes)))
    assert (images.labels[0], images.n_features) == (first_label, n_features)


@pytest.mark.parametrize(
    ("name", "content", "fault"),
    [
        (IMAGES, idx_bytes(GRAY[..., 0])[:-1], "is truncated"),
        (IMAGES, idx_bytes(GRAY[..., 0])[:9], "is truncated"),
        (IMAGES, b"", "is truncated"),
        (IMAGES, idx_bytes(GRAY[..., 0]) + b"\0", "is too long"),
        (IMAGES, gzip.compress(idx_bytes(GRAY[..., 0]), mtime=0)[:-20], "is truncated"),
        (IMAGES, idx_bytes(GRAY[:0, ..., 0]), "is empty"),
        (IMAGES, b"<html>Not found</html>", "is not an IDX file"),
        (LABELS, idx_bytes(CODES)[:-1], "is truncated"),
        (LABELS, idx_bytes(CODES[:5]), "has 5 labels for the 6 images"),
    ],
    ids=range(9),
)
def test_a_damaged_idx_file_is_named(tmp_path, name, content, fault):
    (write_idx(tmp_path, "train", GRAY, CODES) / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name} {fault}"):
        read_images(tmp_path)


def test_idx_files_need_labels_and_one_size(tmp_path):
    write_idx(write_idx(tmp_path, "train", GRAY, CODES), "t10k", GRAY[:, :6], CODES)
    with pytest.raises(InputError, match="differ in size"):
        read_images(tmp_path)
    (tmp_path / LABELS).unlink()
    with pytest.raises(InputError, match=f"put {LABELS} beside it"):
        read_images(tmp_path / IMAGES)


def test_cifar_batches_give_their_pixels_and_class_names(tmp_path):
    write_cifar(tmp_path, "test_batch", COLOR[4:], CODES[4:])
    images = read_images(write_cifar(tmp_path, "data_batch_1", COLOR[:4], CODES[:4]))
    assert np.array_equal(images.pixels, COLOR)
    assert images.labels[:3].tolist() == ["airplane", "automobile", "bird"]
    assert images.in_test_part.tolist() == [False] * 4 + [True] * 2
    assert images.n_features == 16
    (tmp_path / "batches.meta.txt").write_text("x\ny\nz\n\n")
    assert read_images(tmp_path).labels.tolist() == list("xyzxyz")


def test_a_damaged_cifar_batch_is_named(tmp_path):
    batch = write_cifar(tmp_path, "data_batch_2", COLOR, CODES + 8) / "data_batch_2.bin"
    with pytest.raises(InputError, match=r"data_batch_2\.bin has the label 10"):
        read_images(tmp_path)
    batch.write_bytes(batch.read_bytes()[:-1])
    with pytest.raises(InputError, match=r"data_batch_2\.bin is truncated"):
        read_images(tmp_path)


@pytest.mark.parametrize("pixels", [GRAY, COLOR], ids=["gray", "color"])
def test_class_folders_give_their_pixels_and_note_other_files(tmp_path, pixels):
    write_files(tmp_path, pixels, CODES, "abc")
    for stray in ("a/notes.txt", "a/.DS_Store", "a/._000.png", "cover.png"):
        (tmp_path / stray).write_text("no image")
    images = read_images(tmp_path, pixels.shape[1:3])
    assert np.array_equal(images.pixels, pixels[[0, 3, 1, 4, 2, 5]])
    assert images.labels.tolist() == list("aabbcc")
    assert images.names[1] == "a/003.png"
    assert images.notes == ("Skipped, as not images of a class: a/notes.txt, cover.png.",)


def test_files_of_any_size_and_mode_look_as_a_viewer_shows_them(tmp_path):
    Image.fromarray(np.full((5, 9), 100 * 257, np.uint16)).save(tmp_path / "0 deep.png")
    Image.new("RGBA", (50, 7), (255, 0, 0, 0)).save(tmp_path / "1 clear.PNG")
    Image.new("RGB", (3, 3), (0, 0, 200)).save(tmp_path / "2 palette.gif")
    exif = Image.Exif()
    exif[0x0112] = 3  # Upside down.
    Image.fromarray(COLOR[0]).save(tmp_path / "3 turned.png", exif=exif)
    images = read_images(tmp_path)
    assert images.labels is None
    assert (images.pixels[:3] == np.array([[100] * 3, [255] * 3, [0, 0, 200]])[:, None, None]).all()
    assert np.array_equal(images.pixels[3], COLOR[0, ::-1, ::-1])


@pytest.mark.parametrize("suffix", ["jpg", "tif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_images_are_turned_as_pillow_turns_them(tmp_path, orientation, suffix):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(COLOR[0]).save(path := tmp_path / f"a.{suffix}", exif=exif)
    with Image.open(path) as image:
        assert np.array_equal(read_images(tmp_path).pixels[0], ImageOps.exif_transpose(image))


def test_a_mistyped_tag_does_not_keep_an_image_from_being_turned(tmp_path):
    orientation = struct.pack("<HHII", 0x0112, 3, 1, 6)
    resolution_as_text = struct.pack("<HHI4s", 0x011A, 2, 3, b"72")
    for name, tags in {"a": [orientation], "b": [orientation, resolution_as_text]}.items():
        exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, len(tags)) + b"".join(tags) + bytes(4)
        Image.fromarray(COLOR[0]).save(tmp_path / f"{name}.jpg", exif=exif)
    assert np.array_equal(*read_images(tmp_path).pixels)


@pytest.mark.parametrize("length", [0, 20, 200])
def test_an_unreadable_image_is_named(tmp_path, length):
    path = write_files(tmp_path, COLOR, CODES) / "middle" / "004.png"
    path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(InputError, match=r"Cannot read the image .*004\.png"):
        read_images(tmp_path)


def test_an_image_of_floats_is_refused_instead_of_clipped(tmp_path):
    Image.fromarray(np.full((4, 4), 0.5, np.float32)).save(tmp_path / "depth.tif")
    with pytest.raises(InputError, match=r"depth\.tif .*8 or 16 bits"):
        read_images(tmp_path)


def test_what_is_no_source_is_explained(tmp_path):
    with pytest.raises(InputError, match="There is no"):
        read_images(tmp_path / "missing")
    with pytest.raises(InputError, match="holds no IDX files, CIFAR-10 batches or images"):
        read_images(tmp_path)
    (tmp_path / "images.zip").touch()
    with pytest.raises(InputError, match="unpack an archive"):
        read_images(tmp_path / "images.zip")
    write_files(tmp_path / "train", GRAY, CODES)
    with pytest.raises(InputError, match="train holds no images"):
        read_images(tmp_path)


def test_an_image_gets_the_same_pixels_by_every_route(tmp_path):
    from_idx = read_images(write_idx(tmp_path / "idx", "train", GRAY, CODES), (12, 10))
    from_files = read_images(write_files(tmp_path / "files", GRAY, CODES, None), (12, 10))
    via_color = conformed(conformed(from_idx, Shape(12, 10, 3)), Shape(12, 10, 1))
    assert from_idx.shape == (12, 10, 1)
    assert np.array_equal(from_files.pixels, from_idx.pixels)
    assert np.array_equal(via_color.pixels, from_idx.pixels)
