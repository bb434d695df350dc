"""Changes a module of the program when it is imported."""
import registry

registry.SIZES.append(9)
registry.WIDTH = 13
