"""`st.plot`: every picture, under one name.

Each takes an optional `ax` and returns it; those with several panels return the figure. As the last
line of a notebook cell, either shows itself. In a script, use `ax.figure.savefig("name.png")`.
"""

from somteach.views.pictures.catalog import own_plots as _own_plots
from somteach.views.pictures.curves import errors as errors
from somteach.views.pictures.curves import neighborhoods as neighborhoods
from somteach.views.pictures.curves import schedules as schedules
from somteach.views.pictures.data import distances as distances
from somteach.views.pictures.data import samples as samples
from somteach.views.pictures.data import tour as tour
from somteach.views.pictures.lattices import lattice as lattice
from somteach.views.pictures.lattices import linked as linked
from somteach.views.pictures.map_folder import save_map_pictures as save_map_pictures
from somteach.views.pictures.map_images import colors as colors
from somteach.views.pictures.map_images import images as images
from somteach.views.pictures.map_names import names as names
from somteach.views.pictures.map_samples import class_shares as class_shares
from somteach.views.pictures.map_samples import clusters as clusters
from somteach.views.pictures.map_samples import hits as hits
from somteach.views.pictures.map_samples import labels as labels
from somteach.views.pictures.map_weights import components as components
from somteach.views.pictures.map_weights import u_matrix as u_matrix
from somteach.views.pictures.meshes import mesh as mesh
from somteach.views.pictures.meshes import paths as paths
from somteach.views.pictures.meshes import snapshots as snapshots
from somteach.views.pictures.network import network as network
from somteach.views.pictures.regions import decision_regions as decision_regions
from somteach.views.pictures.regions import voronoi as voronoi
from somteach.views.style import panels as panels

# Those of single models, such as ART1's `templates`, are in the models' own folders.
globals().update(_own_plots())
__all__ = sorted(name for name in globals() if not name.startswith("_"))
