"""How ffmpeg is to read the frames that it is fed, and which colours they have."""

from offline_render.output.codecs import Pixels
from offline_render.output.stamp import Stamp

# Video keeps the code values of sRGB pictures. YUV is labelled BT.709, as players expect.
_YUV_TAGS = "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709"
_RGB_TAGS = "setparams=range=pc:colorspace=gbr:color_primaries=bt709:color_trc=iec61966-2-1"
_YUV_INPUT = "-color_range tv -colorspace bt709 -chroma_sample_location left"
_TO_YUV = "zscale=matrix=709:range=limited:chromal=left:filter=bilinear"
_DEMUXERS = {"png": "png_pipe", "jpeg": "mpjpeg"}
_PNG_END = b"\0\0\0\0IEND\xae\x42\x60\x82"
_PART_HEADER = b"\r\n--frame\r\nContent-type: image/jpeg\r\nContent-length: %d\r\n\r\n"


def raw_frames(pixels: Pixels, stamp: Stamp) -> list[str]:
    """For frames that the device has converted, so that ffmpeg only labels them."""
    layout = f"-pixel_format {pixels.pixel_format} -video_size {stamp.width}x{stamp.height}"
    colors, tags = (_YUV_INPUT, _YUV_TAGS) if pixels.is_yuv else ("", _RGB_TAGS)
    return f"-f rawvideo {layout} {colors} -framerate {stamp.fps} -i pipe:0 -vf {tags}".split()


def picture_files(kind: str, bits: int, pixels: Pixels, stamp: Stamp) -> list[str]:
    """For PNG or JPEG files, each `framed`, which ffmpeg converts as the device would have."""
    planes = "gbrp" if bits == 8 else "gbrp16le"
    filters = [f"scale=flags=accurate_rnd+full_chroma_int,format={planes}", _RGB_TAGS]
    if pixels.is_yuv:
        filters += [_TO_YUV, f"format={pixels.coded_format}", _YUV_TAGS]
    source = f"-xerror -noautorotate -f {_DEMUXERS[kind]} -r {stamp.fps} -i pipe:0"
    return f"{source} -vf {','.join(filters)} -map_metadata -1".split()


def framed(kind: str, file: bytes) -> bytes:
    """A file as ffmpeg is fed it, so that nothing after its picture passes for another frame."""
    if kind == "png":
        return file.partition(_PNG_END)[0] + _PNG_END
    return _PART_HEADER % len(file) + file
