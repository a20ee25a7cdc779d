"""Pick the pictures that ship with the features: python -m benchmarks.images_pictures SOURCE."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from uncertainty.data.builtin import FEATURES_FILE, PICTURES_FILE
from uncertainty.data.images.sources import read_images

ONE_IN = 5


def main() -> None:
    """Every fifth row of each class, so that any random part of the table has its share."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="the folder of Fashion-MNIST's IDX files")
    images, table = read_images(parser.parse_args().source), pd.read_csv(FEATURES_FILE)
    rows = np.flatnonzero(table.groupby("class").cumcount() % ONE_IN == 0)
    positions = {name: position for position, name in enumerate(images.names.tolist())}
    pixels = images.pixels[[positions[name] for name in table["image"].iloc[rows]]]
    np.savez_compressed(PICTURES_FILE, rows=rows, images=pixels[..., 0])
    print(f"Wrote {len(rows):,} pictures to {PICTURES_FILE}.")


if __name__ == "__main__":
    main()
