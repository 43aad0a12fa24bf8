<?xml version="1.0" encoding="UTF-8"?>
<tileset name="set" tilewidth="8" tileheight="4" tilecount="3" objectalignment="topleft">
 <tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="2"><properties><property name="solid" type="bool" value="true"/></properties></tile>
</tileset>
