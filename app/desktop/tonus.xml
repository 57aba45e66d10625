<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tonus-project">
    <comment>Tonus project</comment>
    <sub-class-of type="application/json"/>
    <icon name="tonus"/>
    <glob pattern="*.tonus"/>
  </mime-type>
</mime-info>
