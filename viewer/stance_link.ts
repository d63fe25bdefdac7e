// Keeps a unit's stance in the address, so that a link shows what its sender saw.

import { queryNumber, queryText, queryWriter } from "./address";
import { nearestColumn } from "./headings";
import type { Player } from "./player";
import { TEAM_COLORS } from "./team_colors";

function read(player: Player): void {
  const { stance, headings, layers } = player;
  const layer = queryText("layer") ?? "";
  const team = queryText("team") ?? "";
  const heading = queryNumber("heading") ?? stance.heading;
  player.set({
    heading: nearestColumn(headings, heading).heading,
    aim: queryNumber("aim") ?? stance.aim,
    layer: layers.includes(layer) ? layer : stance.layer,
    team: TEAM_COLORS.has(team) ? team : stance.team,
  });
  player.body.hold(queryNumber("pose") ?? stance.pose);
  player.turret?.hold(queryNumber("turret_pose") ?? stance.turretPose);
}

export function linkStance(player: Player, lifetime: AbortSignal): void {
  read(player);
  const opening = JSON.stringify(player.stance);
  let changed = false;
  const write = queryWriter(lifetime);
  player.follow(() => {
    const { stance, playing, spinning } = player;
    changed ||= JSON.stringify(stance) !== opening;
    if (!changed) return;
    write({
      heading: spinning ? undefined : stance.heading,
      pose: playing ? undefined : stance.pose,
      layer: stance.layer,
      team: stance.team,
      aim: stance.aim || undefined,
      turret_pose: playing ? undefined : stance.turretPose || undefined,
    });
  });
}
