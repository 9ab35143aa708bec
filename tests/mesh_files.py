"""Writes small glTF and OBJ files, without the library that reads them."""

import json
import struct

import numpy as np
from PIL import Image

# Two metres wide and one tall, standing in the plane z = 0 of a file whose Y is up.
PANEL = np.array([[-1, 0, 0], [1, 0, 0], [1, 1, 0], [-1, 1, 0]], np.float32)
PANEL_UVS = np.array([[0, 1], [1, 1], [1, 0], [0, 0]], np.float32)
PANEL_OBJ = """mtllib panel.mtl
v -1 0 0
v 1 0 0
v 1 1 0
v -1 1 0
vt 0 0
vt 1 0
vt 1 1
vt 0 1
usemtl paint
f 1/1 2/2 3/3 4/4
"""

_COMPONENTS = {"float32": 5126, "uint16": 5123, "uint8": 5121}


def write_quarters(path):
    """Red and green above, and blue and a hole below."""
    quarters = [[(255, 0, 0, 255), (0, 255, 0, 255)], [(0, 0, 255, 255), (255, 255, 255, 0)]]
    Image.fromarray(np.array(quarters, np.uint8).repeat(32, axis=0).repeat(32, axis=1)).save(path)


def write_gltf(path, uvs=PANEL_UVS, **tables):
    """The panel, as GLB or with a .bin beside it. `tables` replace those of the same names."""
    arrays = [PANEL, uvs, np.array([[0], [1], [2], [0], [2], [3]], np.uint16)]
    data = b"".join(array.tobytes() for array in arrays)
    starts = np.cumsum([0, *(array.nbytes for array in arrays)]).tolist()
    primitive = {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}
    tree = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": len(data)}],
        "bufferViews": [
            {"buffer": 0, "byteOffset": start, "byteLength": array.nbytes}
            for start, array in zip(starts, arrays, strict=False)
        ],
        "accessors": [
            {
                "bufferView": index,
                "componentType": _COMPONENTS[array.dtype.name],
                "count": len(array),
                "type": ["SCALAR", "VEC2", "VEC3"][array.shape[1] - 1],
            }
            for index, array in enumerate(arrays)
        ],
        "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0}}],
        "meshes": [{"primitives": [primitive]}],
        "nodes": [{"mesh": 0}],
        "scenes": [{"nodes": [0]}],
    }
    if path.suffix == ".glb":
        text = json.dumps(tree | tables).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(data), b"BIN\0") + data
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
    else:
        path.with_name("panel data.bin").write_bytes(data)
        tree["buffers"][0]["uri"] = "panel%20data.bin"
        path.write_text(json.dumps(tree | tables))
    return path


def textured(uri="quarters.png", **material):
    """The tables that give the panel a texture with holes."""
    pbr = {"baseColorTexture": {"index": 0}, "metallicFactor": 0}
    return {
        "images": [{"uri": uri}],
        "textures": [{"source": 0}],
        "materials": [{"pbrMetallicRoughness": pbr, "alphaMode": "MASK", **material}],
    }


def write_obj(folder, text=PANEL_OBJ, material="Kd 0.1 0.2 0.3"):
    (folder / "panel.mtl").write_text(f"newmtl paint\n{material}\n")
    (folder / "panel.obj").write_text(text)
    return folder / "panel.obj"
