"""Shapes and exact measurement. Lengths are cm; angles are degrees anticlockwise from +x."""

from geometry.batches import set_threads
from geometry.board import Board, Contact
from geometry.distance import chained, gap
from geometry.errors import ShapeError
from geometry.heights import Crossing, SightLines, lowest_seen, section, sight_over
from geometry.obstacles import Evidence, Obstacles, Sight
from geometry.outlines import (
    cross_building,
    fire_arc,
    flame_teardrop,
    flame_triangle,
    hull,
    oval_base,
    round_base,
    square_base,
    t_building,
)
from geometry.placement import Placement, best_burst, best_flame
from geometry.poses import Pose
from geometry.regions import visible_parts, visible_region
from geometry.routes import Approach, Route, Routes
from geometry.shapes import Shapes
from geometry.surveys import SightMap, gap_matrix, sight_map, sight_matrix
from geometry.tolerance import HEIGHT_ERROR, TOLERANCE

__all__ = [
    "HEIGHT_ERROR",
    "TOLERANCE",
    "Approach",
    "Board",
    "Contact",
    "Crossing",
    "Evidence",
    "Obstacles",
    "Placement",
    "Pose",
    "Route",
    "Routes",
    "ShapeError",
    "Shapes",
    "Sight",
    "SightLines",
    "SightMap",
    "best_burst",
    "best_flame",
    "chained",
    "cross_building",
    "fire_arc",
    "flame_teardrop",
    "flame_triangle",
    "gap",
    "gap_matrix",
    "hull",
    "lowest_seen",
    "oval_base",
    "round_base",
    "section",
    "set_threads",
    "sight_map",
    "sight_matrix",
    "sight_over",
    "square_base",
    "t_building",
    "visible_parts",
    "visible_region",
]
