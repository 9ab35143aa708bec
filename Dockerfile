# offline-render for NVIDIA GPUs, with Dask. See docs/cluster.md.
FROM nvidia/cuda:12.6.3-base-ubuntu24.04

RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates python3-venv \
    && rm -rf /var/lib/apt/lists/*

# Without `graphics` the host does not mount its Vulkan driver.
ENV NVIDIA_DRIVER_CAPABILITIES=graphics,compute,utility \
    OFFLINE_RENDER_HOME=/opt/offline-render/home \
    PATH=/opt/offline-render/venv/bin:$PATH

# The image holds the Vulkan loader too, so that a container downloads nothing.
RUN --mount=type=bind,target=/src,rw \
    python3 -m venv /opt/offline-render/venv \
    && pip install --no-cache-dir '/src[cluster]' \
    && offline-render setup loader \
    && chmod -R a+rX /opt/offline-render

ENTRYPOINT ["offline-render"]
