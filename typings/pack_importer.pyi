"""The name under which a browser imports puzzle/site/packing/pack_importer.py."""

from puzzle.site.packing.pack_importer import mount_pack as mount_pack
from puzzle.site.packing.pack_importer import mounted_packs as mounted_packs
from puzzle.site.packing.pack_importer import read_data_file as read_data_file
