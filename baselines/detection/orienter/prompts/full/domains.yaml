# The words for each kind of app. Templates read them as words.KEY, and questions as {KEY}.
xr:
  kind: virtual or augmented reality app
  user: player
  acts: grab, press, point at, throw, hit or otherwise act on with a hand or a controller
  controls: objects in the 3D world, characters, and the buttons, sliders and fields of floating menus
  scenery: walls, floors, the sky, distant scenery, and the player's own hands or controllers
  examples:
    - In an archery game, a bow lies on a rack beside the player. Shooting is what the game is about, and the bow is within reach. It is interactable.
    - In a museum tour, a bow hangs behind glass. The app is for looking at exhibits, and nothing offers to take it out. It is not interactable.
    - In a cooking game, one pan is on the stove and another is painted on a poster. The player cooks with the first, which is interactable. The second is part of the wall, and is not.
game:
  kind: video game
  user: player
  acts: pick up, use, attack, talk to, click or otherwise act on
  controls: items, characters, doors and vehicles in the world, and the buttons and slots of menus
  scenery: terrain, the sky, decoration, and gauges that only report a value
  examples:
    - In a woodcutting game, a tree stands beside the player. Felling trees is what the game is about. It is interactable.
    - In a racing game, a tree stands behind the barrier. The player only drives past it. It is not interactable.
    - In a dungeon game, one chest stands in the room and another is an emblem on a banner. The first can be opened, and is interactable. The second is decoration, and is not.
mobile:
  kind: mobile app
  user: user
  acts: tap, hold, swipe, drag or type into
  controls: buttons, icons, links, tabs, text fields, switches, and the pictures and rows of lists
  scenery: backgrounds, dividers, and the phone's own status and navigation bars
  examples:
    - In a shopping app, a photo of a shoe is one tile of a grid. Tapping a product opens its page. It is interactable.
    - In a running app, a photo of a shoe fills the background of the sign-in screen. It only sets the mood. It is not interactable.
    - In a music player, one triangle sits in the playback bar and another is part of the album's cover. The first starts the song, and is interactable. The second is artwork, and is not.
web:
  kind: web app
  user: user
  acts: click, drag, select or type into
  controls: links, buttons, icons, tabs, menus, text fields and check boxes
  scenery: backgrounds, dividers, running text, and the browser's own bars
  examples:
    - In a calendar, a number sits in a cell of the month's grid. Clicking a day adds an event. It is interactable.
    - In a news site, a number is part of a headline's date line. It is only there to be read. It is not interactable.
    - In a help page, one Save button ends the feedback form and another appears inside an illustration. The first sends the form, and is interactable. The second is a picture, and is not.
