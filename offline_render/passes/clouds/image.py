"""The image of the clouds in one view, made layer by layer."""

from offline_render.gpu import Gpu, Image
from offline_render.passes.blocks import Block
from offline_render.passes.clouds.sampling import Sampling
from offline_render.passes.raster import Canvas

_BLOCK_PX = 8  # these two are those of shaders/clouds/sampling.glsl
_SEGMENT_WORDS = 4


class CloudImage:
    """Traces layers over a tile and the apron that the blur reads, and merges them."""

    def __init__(self, gpu: Gpu, canvas: Canvas, sampling: Sampling, blue_noise: Image) -> None:
        self._gpu, self._canvas, self._sampling = gpu, canvas, sampling
        view = canvas.view
        apron = sum(range(sampling.blur_passes + 1))
        origin, size = [], []
        for start, length, whole in zip(
            view.tile_origin, view.tile_size, view.image_size, strict=True
        ):
            origin.append(max(start - apron, 0) // _BLOCK_PX * _BLOCK_PX)
            end = min(start + length + apron, whole)
            size.append(-((origin[-1] - end) // _BLOCK_PX) * _BLOCK_PX)
        self._size = size
        self._blocks = [side // _BLOCK_PX for side in size]
        self._region = {"origin": origin, "size": size, "blue_noise": blue_noise}
        self._traced = {
            "surfaces": self._scratch("surfaces", "rg32f"),
            "extent": self._scratch("extent", "rgba32f"),
            **{name: self._scratch(name, "rgba16f") for name in ("whole", "nearest", "farthest")},
        }
        formats = {"nearest": "rgba16f", "farthest": "rgba16f", "distances": "rgba32f"}
        self.images = {
            name: gpu.scratch_image(f"merged {canvas.name} {name}", view.tile_size, texel_format)
            for name, texel_format in formats.items()
        }
        self._empty = True

        nbytes = 4 * self._blocks[0] * self._blocks[1]
        self._farthest = gpu.scratch_buffer("cloud block depths", nbytes)
        gpu.fill(self._farthest, 0, nbytes)
        gpu.run(
            "clouds/depths",
            size,
            region=self._region,
            surfaces=self._traced["surfaces"],
            farthest=self._farthest,
            **canvas.arguments,
        )

    def add_volume(self, arguments: Block) -> None:
        """Add a volumetric layer."""
        gpu, (columns, rows) = self._gpu, self._blocks
        segments = gpu.scratch_buffer(
            "cloud segments", columns * rows * gpu.stride("clouds/skip", "skipping.segments")
        )
        gpu.run(
            "clouds/skip",
            (columns, rows, _SEGMENT_WORDS),
            eye=arguments["eye"],
            layer=arguments["layer"],
            ANVILS=arguments["ANVILS"],
            sampling=self._sampling,
            region=self._region,
            farthest=self._farthest,
            search=self._sampling.skip_empty,
            skipping={"segments": segments},
        )
        self._trace("clouds/march", {**arguments, "skipping": {"segments": segments}})
        self._merge(self._blurred())

    def add_surface(self, kernel: str, arguments: Block) -> None:
        """Add a layer whose kernel leaves no noise."""
        self._trace(kernel, arguments)
        self._merge(self._traced["whole"])

    def _scratch(self, name: str, texel_format: str) -> Image:
        return self._gpu.scratch_image(
            f"cloud {self._canvas.name} {name}", self._size, texel_format
        )

    def _trace(self, kernel: str, arguments: Block) -> None:
        blocks = {"sampling": self._sampling, "region": self._region, "traced": self._traced}
        self._gpu.run(kernel, self._size, **blocks, **self._canvas.arguments, **arguments)

    def _blurred(self) -> Image:
        image = self._traced["whole"]
        for radius_px in range(1, self._sampling.blur_passes + 1):
            source, image = image, self._scratch(f"blur {radius_px % 2}", "rgba16f")
            self._gpu.run(
                "clouds/blur",
                self._size,
                region=self._region,
                source=source,
                extent=self._traced["extent"],
                radius_px=radius_px,
                result=image,
            )
        return image

    def _merge(self, whole: Image) -> None:
        view = self._canvas.view
        self._gpu.run(
            "clouds/merge",
            view.tile_size,
            region=self._region,
            tile_origin=view.tile_origin,
            cloud_images=self.images,
            FIRST_LAYER=self._empty,
            **{**self._traced, "whole": whole},
            **{f"result_{name}": image for name, image in self.images.items()},
        )
        self._empty = False
