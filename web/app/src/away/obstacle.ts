import { Store } from "@sidelight/client";
import { runsInstalled } from "./install";
import { isIos } from "./thisDevice";

/** Why this browser cannot have notifications now, and what to do about it. */
export const obstacle = new Store(findObstacle());

export function checkObstacle(): void {
  obstacle.set(findObstacle());
}

// The person may come back from the browser's settings.
addEventListener("focus", checkObstacle);

function findObstacle(): string | undefined {
  if (!isSecureContext) {
    return "Browsers allow notifications only at an https address. Put Sidelight behind https, and set public_url to that address.";
  }
  if (isIos() && !runsInstalled()) {
    return "On an iPhone or iPad, only the installed app gets notifications. Tap Share, then Add to Home Screen, and turn them on in the app.";
  }
  if (!("serviceWorker" in navigator && "PushManager" in window && "Notification" in window)) {
    return "This browser has no push notifications. Try a current Chrome, Edge, Firefox or Safari, outside a private window.";
  }
  if (Notification.permission === "denied") {
    return "Notifications are blocked for Sidelight. Allow them in the browser’s site settings, or in the system’s settings for the app. A private window always blocks them.";
  }
  return undefined;
}
