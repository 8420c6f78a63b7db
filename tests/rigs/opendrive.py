"""Writes small OpenDRIVE files."""

import cmath
import math

SOLID, BROKEN = '<roadMark sOffset="0" type="solid"/>', '<roadMark sOffset="0" type="broken"/>'


def lane(number, kind="driving", width='a="3.5"', more=SOLID):
    return f'<lane id="{number}" type="{kind}"><width sOffset="0" {width}/>{more}</lane>'


def section(*lanes, s=0, centre=BROKEN):
    lanes = lanes or (lane(1), lane(-1))
    left, right = ("".join(it for it in lanes if ('id="-' in it[:12]) == side) for side in (False, True))
    middle = f'<center><lane id="0" type="none">{centre}</lane></center>'
    return f'<laneSection s="{s}"><left>{left}</left>{middle}<right>{right}</right></laneSection>'


def geometry(shape="<line/>", length=200, start=0j, heading=0, s=0):
    place = f'x="{start.real}" y="{start.imag}" hdg="{heading}"'
    return f'<geometry s="{s}" {place} length="{length}">{shape}</geometry>'


def road(plan=None, lanes=None, more="", name="1", facts='junction="-1"'):
    body = f"<planView>{plan or geometry()}</planView>\n<lanes>{lanes or section()}</lanes>\n{more}"
    return f'<road id="{name}" {facts}>\n{body}</road>\n'


def document(*parts):
    return (
        f'<?xml version="1.0"?>\n<OpenDRIVE><header revMajor="1" revMinor="6"/>\n{"".join(parts)}</OpenDRIVE>'
    )


def crossroads(centre=0j, rule="RHT", on_arm=("", "", "", ""), rules=""):
    """Four arms of 90 m, numbered anticlockwise from the east, which run towards the junction."""
    inward = -1 if rule == "RHT" else 1
    kerb = '<height sOffset="0" inner="0.12" outer="0.12"/>'
    lanes = section(lane(1), lane(-1), *(lane(k, "sidewalk", 'a="3"', kerb) for k in (2, -2)))
    roads, connections = [], []
    for i in range(4):
        out = 1j**i
        plan = geometry(length=90, start=centre + 100 * out, heading=cmath.phase(-out))
        link = '<link><successor elementType="junction" elementId="9"/></link>'
        roads.append(road(plan, lanes, link + on_arm[i], f"arm{i}", f'junction="-1" rule="{rule}"'))
        for turn, bend in ((1, -0.1), (2, 0), (3, 0.1)):
            name, length = f"from{i}to{(i + turn) % 4}", 5 * math.pi if bend else 20
            plan = geometry(f'<arc curvature="{bend}"/>', length, centre + 10 * out, cmath.phase(-out))
            onward = f'elementType="road" elementId="arm{(i + turn) % 4}" contactPoint="end"'
            link = f"<link><successor {onward}/></link>"
            way = section(lane(inward, more=""), centre="")
            roads.append(road(plan, way, link, name, f'junction="9" rule="{rule}"'))
            connections.append(
                f'<connection incomingRoad="arm{i}" connectingRoad="{name}" contactPoint="start">'
                f'<laneLink from="{inward}" to="{inward}"/></connection>'
            )
    return document(*roads, f'<junction id="9">{"".join(connections)}{rules}</junction>')


def flyover():
    """A banked bend with yellow lines, and a road that crosses it on a bridge."""
    banking = '<lateralProfile><superelevation s="0" a="-0.08"/></lateralProfile>'
    double = '<roadMark sOffset="0" type="solid solid" color="yellow"/>'
    below = road(geometry('<arc curvature="0.004"/>', 300, -150 + 0j), section(centre=double), banking)
    hump = '<elevationProfile><elevation s="0" a="0" b="0.0933" c="-0.000311"/></elevationProfile>'
    mixed = section(centre='<roadMark sOffset="0" type="solid broken"/>')
    return document(below, road(geometry(length=300, start=-105j, heading=math.pi / 2), mixed, hump, "2"))
