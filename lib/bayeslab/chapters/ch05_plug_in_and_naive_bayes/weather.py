"""Fourteen days of weather, and whether tennis was played.

From Mitchell, Machine Learning (1997), table 3.2.
"""

FEATURES = {
    "outlook": "sunny sunny overcast rain rain rain overcast "
    "sunny sunny rain sunny overcast overcast rain",
    "temperature": "hot hot hot mild cool cool cool mild cool mild mild mild hot mild",
    "humidity": "high high high high normal normal normal "
    "high normal normal normal high normal high",
    "wind": "weak strong weak weak weak strong strong weak weak weak strong strong weak strong",
}
_PLAYED = "no no yes yes yes no yes no yes yes yes yes yes no"

DAYS = list(zip(*map(str.split, FEATURES.values()), strict=True))
PLAYED = _PLAYED.split()
