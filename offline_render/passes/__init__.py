"""One module per effect. A pass records kernels on a `Gpu` and holds no Vulkan itself."""
