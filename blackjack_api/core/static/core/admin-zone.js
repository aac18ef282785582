// Tells the server the browser's time zone; see admin/time_zones.py. The sign-in page usually does so first.
{
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const cookie = `browser_zone=${encodeURIComponent(zone)}`;
  const isStored = () => document.cookie.split("; ").includes(cookie);
  const wasStored = isStored();
  document.cookie = `${cookie}; path=/admin/; max-age=31536000; samesite=lax`;
  // Only a cookie that has just changed leads to a reload, so a zone that the server does not know causes no loop.
  const shown = document.querySelector("#zone[data-may-reload]")?.dataset.zone;
  if (shown && shown !== zone && !wasStored && isStored()) location.reload();
}
