"""Shows each source in Home Assistant as a device, through MQTT discovery."""

from motivic_stream.outputs.home_assistant.output import HomeAssistant

__all__ = ["HomeAssistant"]
