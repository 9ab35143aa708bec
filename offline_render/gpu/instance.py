"""The Vulkan instance: the devices it sees, and the validation layers when they are asked for."""

from typing import Any

from offline_render.errors import DeviceError, RenderError
from offline_render.gpu.api import Handle, check, ffi, listed, new, result_name, text, vk
from offline_render.gpu.physical import API_VERSION, PhysicalDevice

_VALIDATION_LAYER = "VK_LAYER_KHRONOS_validation"
_VALIDATION_SETTINGS = ("validate_sync", "syncval_shader_accesses_heuristic")


class ValidationError(RenderError):
    """The validation layers object to how Vulkan was used: a bug in this program."""


class Instance:
    """An instance with no surface extension. With no driver at all it just has no devices."""

    def __init__(self, *, validate: bool) -> None:
        self._messages: list[str] = []
        self._messenger: Handle = None
        self._handle: Handle = None
        self.devices: list[PhysicalDevice] = []
        listener = self._listener() if validate else None
        self._info = new(
            "VkInstanceCreateInfo",
            pApplicationInfo=new(
                "VkApplicationInfo", pApplicationName="offline-render", apiVersion=API_VERSION
            ),
            **(_validation_fields(listener) if validate else {}),
        )  # kept, since it holds the callback
        handle = ffi.new("VkInstance*")
        result = vk.vkCreateInstance(self._info, ffi.NULL, handle)
        if result == vk.VK_ERROR_INCOMPATIBLE_DRIVER:
            return
        if result < 0:
            raise DeviceError(
                f"Vulkan cannot start ({result_name(result)}).\n"
                "Run again with VK_LOADER_DEBUG=error,warn to see the loader's reasons."
            )
        self._handle = handle[0]
        if validate:
            messenger = ffi.new("VkDebugUtilsMessengerEXT*")
            create = self._function("vkCreateDebugUtilsMessengerEXT")
            check(create(self._handle, listener, ffi.NULL, messenger), "starting validation")
            self._messenger = messenger[0]
        self.devices = [PhysicalDevice(device) for device in self._physical_handles()]

    def raise_messages(self) -> None:
        """Raise what the validation layers have reported since the last call."""
        if self._messages:
            messages, self._messages = self._messages, []
            raise ValidationError("\n\n".join(dict.fromkeys(messages)))

    def close(self) -> None:
        """Destroy the instance; its logical device must be gone."""
        if self._messenger is not None:
            destroy = self._function("vkDestroyDebugUtilsMessengerEXT")
            destroy(self._handle, self._messenger, ffi.NULL)
        if self._handle is not None:
            vk.vkDestroyInstance(self._handle, ffi.NULL)
        self._handle = self._messenger = None
        self.raise_messages()

    def _physical_handles(self) -> list[Handle]:
        # The loader reports a failure when its drivers load but none has a device.
        result = vk.vkEnumeratePhysicalDevices(self._handle, ffi.new("uint32_t*"), ffi.NULL)
        if result == vk.VK_ERROR_INITIALIZATION_FAILED:
            return []
        return listed("VkPhysicalDevice", vk.vkEnumeratePhysicalDevices, self._handle)

    def _function(self, name: str) -> Any:
        return ffi.cast(f"PFN_{name}", vk.vkGetInstanceProcAddr(self._handle, name.encode()))

    def _listener(self) -> Handle:
        def hear(_severity: int, _types: int, data: Handle, _user: Handle) -> int:
            self._messages.append(text(data.pMessage))
            return 0

        return new(
            "VkDebugUtilsMessengerCreateInfoEXT",
            messageSeverity=vk.VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT
            | vk.VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
            messageType=vk.VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT
            | vk.VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
            pfnUserCallback=ffi.callback("PFN_vkDebugUtilsMessengerCallbackEXT", hear),
        )


def _validation_fields(listener: Handle) -> dict[str, Any]:
    """The members of VkInstanceCreateInfo that turn on validation with synchronisation checks."""
    settings = [
        new(
            "VkLayerSettingEXT",
            pLayerName=_VALIDATION_LAYER,
            pSettingName=name,
            type=vk.VK_LAYER_SETTING_TYPE_BOOL32_EXT,
            valueCount=1,
            pValues=ffi.new("VkBool32*", 1),
        )
        for name in _VALIDATION_SETTINGS
    ]
    extensions = ["VK_EXT_debug_utils", "VK_EXT_layer_settings"]
    return {
        "pNext": new(
            "VkLayerSettingsCreateInfoEXT",
            pNext=listener,
            settingCount=len(settings),
            pSettings=settings,
        ),
        "enabledLayerCount": 1,
        "ppEnabledLayerNames": [_VALIDATION_LAYER],
        "enabledExtensionCount": len(extensions),
        "ppEnabledExtensionNames": extensions,
    }
