"""All the settings, as one frozen value."""

from wiring.settings.hours import Hours
from wiring.settings.music import Music, Sound, Styling
from wiring.settings.network import Alerts, Console, Network
from wiring.settings.room import Camera, Floor
from wiring.settings.section import Section


class Settings(Section):
    camera: Camera = Camera()
    floor: Floor = Floor()
    music: Music = Music()
    style: Styling = Styling()
    sound: Sound = Sound()
    hours: Hours = Hours()
    console: Console = Console()
    alerts: Alerts = Alerts()
    network: Network = Network()


SECTIONS: dict[str, type[Section]] = {
    name: type(field.default) for name, field in Settings.model_fields.items()
}
