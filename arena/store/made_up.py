"""A bot's first public name: two words that say nothing of whose it is."""

from collections.abc import Callable
from random import Random

from arena.naming import first_free_name

_KINDS = """
    Agile Airy Alpine Arctic Autumn Balmy Bold Brave Breezy Brisk Bronze Calm Candid Cheery Cloudy
    Coastal Cobalt Copper Cosmic Crimson Curious Dapper Daring Deft Dusky Eager Fabled Fleet Frosty
    Gallant Gentle Gilded Gliding Golden Hardy Hidden Humble Jaunty Keen Lively Lofty Lunar Mellow
    Nimble Patient Plucky Polar Quiet Rapid Roving Rustic Silken Silver Soaring Solar Spry Steady
    Tidal Tranquil Upland Velvet Vivid Wily Witty
"""
_BIRDS = """
    Albatross Avocet Bittern Bluebird Bunting Buzzard Canary Chaffinch Condor Cormorant Crossbill
    Curlew Dunlin Eagle Egret Eider Falcon Firecrest Flamingo Fulmar Gannet Godwit Goldcrest Goshawk
    Grebe Guillemot Harrier Heron Hoopoe Hornbill Ibis Jackdaw Kestrel Kingfisher Kittiwake Lapwing
    Linnet Macaw Magpie Mallard Moorhen Nightjar Nuthatch Oriole Osprey Parakeet Pelican Penguin
    Petrel Pipit Plover Puffin Quetzal Redwing Sandpiper Siskin Skylark Sparrow Starling Stork Tern
    Toucan Wagtail Warbler
"""
_TRIES = 100  # after which nearly all must be taken, and it gets a number too


def made_up_name(is_taken: Callable[[str], bool], chance: Random) -> str:
    for _ in range(_TRIES):
        name = f"{chance.choice(_KINDS.split())} {chance.choice(_BIRDS.split())}"
        if not is_taken(name):
            break
    return first_free_name(name, is_taken, "{name} {number}")
