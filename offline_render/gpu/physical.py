"""What a physical device is, and whether it has what our kernels need."""

import uuid
from dataclasses import dataclass

from offline_render.gpu.api import Handle, ffi, listed, new, text, vk
from offline_render.gpu.choice import DeviceInfo
from offline_render.gpu.machine import VENDORS

API_VERSION = (1 << 22) | (3 << 12)  # Vulkan 1.3
EXTENSIONS = ["VK_KHR_push_descriptor"]
MAX_UNIFORM_BLOCKS = 15  # in one kernel; NVIDIA and lavapipe allow no fewer
_CORE_FEATURES = (
    "shaderInt64",
    "shaderSampledImageArrayDynamicIndexing",
    "shaderStorageImageArrayDynamicIndexing",
    "shaderStorageImageExtendedFormats",
    "shaderStorageImageWriteWithoutFormat",
)
_FEATURES_1_2 = (
    "bufferDeviceAddress",
    "descriptorBindingPartiallyBound",
    "descriptorBindingSampledImageUpdateAfterBind",
    "descriptorBindingStorageImageUpdateAfterBind",
    "descriptorBindingUpdateUnusedWhilePending",
    "runtimeDescriptorArray",
    "scalarBlockLayout",
    "shaderBufferInt64Atomics",
    "shaderSubgroupExtendedTypes",
)
_FEATURES_1_3 = ("maintenance4",)
_SUBGROUP_OPERATIONS = ("BASIC", "VOTE", "BALLOT", "ARITHMETIC", "SHUFFLE", "SHUFFLE_RELATIVE")


@dataclass(frozen=True)
class ComputeQueue:
    """A queue family that runs kernels and keeps time."""

    family: int
    timestamp_bits: int


class PhysicalDevice:
    """One device of one driver."""

    def __init__(self, handle: Handle) -> None:
        self.handle = handle
        self._properties = new("VkPhysicalDeviceProperties")
        vk.vkGetPhysicalDeviceProperties(handle, self._properties)
        self.limits = self._properties.limits
        self.memory = new("VkPhysicalDeviceMemoryProperties")
        vk.vkGetPhysicalDeviceMemoryProperties(handle, self.memory)
        extensions = listed(
            "VkExtensionProperties", vk.vkEnumerateDeviceExtensionProperties, handle, ffi.NULL
        )
        self._extensions = {text(extension.extensionName) for extension in extensions}
        self.info = self._describe()

    def properties(self, struct_name: str) -> Handle:
        """One of the structs that extend VkPhysicalDeviceProperties2."""
        struct = new(struct_name)
        chain = new("VkPhysicalDeviceProperties2", pNext=struct)
        vk.vkGetPhysicalDeviceProperties2(self.handle, chain)
        return struct

    def compute_queues(self) -> list[ComputeQueue]:
        """The queue families that will do, the driver's main one first."""
        families = listed(
            "VkQueueFamilyProperties", vk.vkGetPhysicalDeviceQueueFamilyProperties, self.handle
        )
        return [
            ComputeQueue(index, family.timestampValidBits)
            for index, family in enumerate(families)
            if family.queueFlags & vk.VK_QUEUE_COMPUTE_BIT and family.timestampValidBits
        ]

    def _describe(self) -> DeviceInfo:
        basics = self._properties
        identity = self.properties("VkPhysicalDeviceIDProperties")
        heaps = self.memory.memoryHeaps[0 : self.memory.memoryHeapCount]
        local = [heap.size for heap in heaps if heap.flags & vk.VK_MEMORY_HEAP_DEVICE_LOCAL_BIT]
        return DeviceInfo(
            name=text(basics.deviceName),
            kind="cpu" if basics.deviceType == vk.VK_PHYSICAL_DEVICE_TYPE_CPU else "gpu",
            driver=self._driver(),
            uuid=str(uuid.UUID(bytes=bytes(identity.deviceUUID))),
            vendor=VENDORS.get(basics.vendorID, ""),
            discrete=basics.deviceType == vk.VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
            memory_bytes=max(local),
            pci_address=self._pci_address(),
            lacks=self._lacks(),
        )

    def _driver(self) -> str:
        if "VK_KHR_driver_properties" not in self._extensions:
            return "an unnamed driver"
        driver = self.properties("VkPhysicalDeviceDriverProperties")
        name, version = text(driver.driverName), text(driver.driverInfo)
        return version if version.startswith("Mesa") else f"{name} {version}"

    def _pci_address(self) -> tuple[int, ...]:
        if "VK_EXT_pci_bus_info" not in self._extensions:
            return ()
        bus = self.properties("VkPhysicalDevicePCIBusInfoPropertiesEXT")
        return bus.pciDomain, bus.pciBus, bus.pciDevice, bus.pciFunction

    def _lacks(self) -> tuple[str, ...]:
        if self._properties.apiVersion < API_VERSION:
            return ("Vulkan 1.3",)
        chain, wanted = _feature_chain()
        vk.vkGetPhysicalDeviceFeatures2(self.handle, chain)
        subgroups = self.properties("VkPhysicalDeviceSubgroupProperties").supportedOperations
        enough_blocks = self.limits.maxPerStageDescriptorUniformBuffers >= MAX_UNIFORM_BLOCKS
        return (
            *(() if enough_blocks else (f"{MAX_UNIFORM_BLOCKS} uniform blocks a kernel",)),
            *(name for name in EXTENSIONS if name not in self._extensions),
            *(name for struct, name in wanted if not getattr(struct, name)),
            *(
                f"subgroup {name.lower()}"
                for name in _SUBGROUP_OPERATIONS
                if not subgroups & getattr(vk, f"VK_SUBGROUP_FEATURE_{name}_BIT")
            ),
            *(() if self.compute_queues() else ("a compute queue with timestamps",)),
        )


def required_features() -> Handle:
    """The VkPhysicalDeviceFeatures2 chain to create a device with."""
    chain, wanted = _feature_chain()
    for struct, name in wanted:
        setattr(struct, name, True)
    return chain


def _feature_chain() -> tuple[Handle, list[tuple[Handle, str]]]:
    """A blank chain of feature structs, and the (struct, member) of each feature we need."""
    newest = new("VkPhysicalDeviceVulkan13Features")
    newer = new("VkPhysicalDeviceVulkan12Features", pNext=newest)
    chain = new("VkPhysicalDeviceFeatures2", pNext=newer)
    groups = ((chain.features, _CORE_FEATURES), (newer, _FEATURES_1_2), (newest, _FEATURES_1_3))
    return chain, [(struct, name) for struct, names in groups for name in names]
