/* Pieces of Tiled files. A map is 3 x 2 tiles of 8 x 4 pixels unless it says otherwise. */
#ifndef TESTS_TILED_TEXT_H
#define TESTS_TILED_TEXT_H

#define MAP_WITH(attributes, content) "<map width='3' height='2' " attributes ">\n" content "</map>"
#define MAP(content) MAP_WITH("tilewidth='8' tileheight='4'", content)
#define ISOMETRIC(content)                                                                         \
    MAP_WITH("orientation='isometric' tilewidth='64' tileheight='32'", content)
#define LAYER(attributes, data) "<layer " attributes ">" data "</layer>"
#define CSV(cells) "<data encoding='csv'>" cells "</data>"
#define PROPERTY(name, value)                                                                      \
    "<properties><property name='" name "' value='" value "'/></properties>"
#define TILESET(attributes, tiles) "<tileset firstgid='1' " attributes ">" tiles "</tileset>"
#define TILE(id, content) "<tile id='" #id "'>" content "</tile>"
#define OBJECT_LAYER(attributes, objects) "<objectgroup " attributes ">" objects "</objectgroup>"
#define JSON_MAP(members)                                                                          \
    "{\"width\": 3, \"height\": 2, \"tilewidth\": 8, \"tileheight\": 4,\n" members "}"

#endif
