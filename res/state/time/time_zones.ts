/** Time zones, by name, by abbreviation and by offset. */

export const [MINUTE_MS, HOUR_MS, DAY_MS] = [6e4, 36e5, 864e5];

export interface Zone {
  /** Empty for a bare offset. */
  name: string;
  /** How many milliseconds its clocks are ahead of UTC at a moment. */
  offset(time: number): number;
}

/** Hours ahead of UTC, by region where an abbreviation has several meanings. */
const ABBREVIATIONS: Record<string, number | Record<string, number>> = {
  ...{ WET: 0, WEST: 1, CET: 1, CEST: 2, MET: 1, MEST: 2, MEZ: 1, MESZ: 2, EET: 2, EEST: 3 },
  ...{ MSK: 3, TRT: 3, IDT: 3, WAT: 1, CAT: 2, SAST: 2, EAT: 3, IRST: 3.5, GST: 4, PKT: 5 },
  ...{ NPT: 5.75, ICT: 7, WIB: 7, WITA: 8, WIT: 9, SGT: 8, MYT: 8, HKT: 8, PHT: 8, JST: 9, KST: 9 },
  ...{ AWST: 8, ACST: 9.5, ACDT: 10.5, AEST: 10, AEDT: 11, NZST: 12, NZDT: 13 },
  ...{ NST: -3.5, NDT: -2.5, ADT: -3, EST: -5, EDT: -4, MST: -7, MDT: -6, PDT: -7 },
  ...{ AKST: -9, AKDT: -8, HST: -10, BRT: -3, ART: -3, UYT: -3, CLT: -4, CLST: -3, COT: -5 },
  AST: { Atlantic: -4, Arabia: 3 },
  BST: { Britain: 1, Bangladesh: 6 },
  CDT: { "North America": -5, Cuba: -4 },
  CST: { "North America": -6, China: 8, Cuba: -5 },
  IST: { India: 5.5, Israel: 2, Ireland: 1 },
  PST: { "North America": -8, Philippines: 8 },
};
export const ZONE_ABBREVIATIONS = Object.keys(ABBREVIATIONS);

function fixedZone(name: string, ms: number): Zone {
  return { name, offset: () => ms };
}

export const UTC_ZONE = fixedZone("", 0);
export const LOCAL_ZONE: Zone = {
  name: "local time",
  offset: (time) => -new Date(time).getTimezoneOffset() * MINUTE_MS,
};

/** "+02:00", "-0530" or "GMT+1". Zero if there is none. */
function parseOffset(text: string): number {
  const [, sign, hours, minutes = 0] = /([+-])(\d\d?):?(\d\d)?$/.exec(text) ?? [];
  return sign ? Number(`${sign}1`) * (Number(hours) * HOUR_MS + Number(minutes) * MINUTE_MS) : 0;
}

/** Such as "Asia/Tokyo". */
export function namedZone(name: string): Zone | undefined {
  try {
    const format = new Intl.DateTimeFormat("en-US", { timeZone: name, timeZoneName: "longOffset" });
    return { name, offset: (time) => parseOffset(format.format(time)) };
  } catch {
    return undefined;
  }
}

/** Each zone that an offset, an abbreviation or a name can mean. */
export function zonesMeantBy(text: string): Zone[] {
  if (/^(?:Z|UTC|GMT|[+-])(?![a-z])/i.test(text)) return [fixedZone("", parseOffset(text))];
  if (text.includes("/")) return [namedZone(text) ?? []].flat();
  const meaning = ABBREVIATIONS[text] ?? {};
  if (typeof meaning === "number") return [fixedZone(text, meaning * HOUR_MS)];
  return Object.entries(meaning).map(([region, hours]) =>
    fixedZone(`${text} in ${region}`, hours * HOUR_MS),
  );
}

/**
 * When the zone's clocks show `wall`, which is written as if in UTC. That is twice in the hour that
 * autumn repeats, and never in the hour that spring skips.
 */
export function momentsShowing(zone: Zone, wall: number): number[] {
  const offsets = new Set([zone.offset(wall - DAY_MS), zone.offset(wall + DAY_MS)]);
  return [...offsets].filter((ms) => zone.offset(wall - ms) === ms).map((ms) => wall - ms);
}

/** "UTC", or "Asia/Tokyo (UTC+09:00)". */
export function describeZone(zone: Zone, time: number): string {
  const ms = zone.offset(time);
  const digits = new Date(Math.abs(ms)).toISOString().slice(11, 16);
  const offset = ms ? `UTC${ms < 0 ? "−" : "+"}${digits}` : "UTC";
  return zone.name && zone.name !== offset ? `${zone.name} (${offset})` : offset;
}
