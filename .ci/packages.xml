<?xml version="1.0"?>
<!DOCTYPE import-control PUBLIC "-//Checkstyle//DTD ImportControl Configuration 1.4//EN"
    "https://checkstyle.org/dtds/import_control_1_4.dtd">
<!--
  Within a module, packages point one way. Each module lists its packages from the bottom up, and a package may import
  only those that its rule names. A rule ends with its own package, and PackageRulesTest fails if the rules allow a circle.
  A new package can import nothing of its module until it has a rule. Maven Enforcer holds the direction between modules.
-->
<import-control pkg="org.bromo" strategyOnMismatch="allowed">
  <disallow pkg="jdk.internal"/>

  <subpackage name="pipeline">
    <disallow pkg="org.bromo.pipeline"/>
    <subpackage name="host">
      <allow class="org.bromo.pipeline.(host)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="jdk">
      <allow pkg="jdk.internal"/>
      <allow class="org.bromo.pipeline.(jdk)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="ir">
      <allow class="org.bromo.pipeline.(ir)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="maths">
      <allow class="org.bromo.pipeline.(ir|maths)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="passes">
      <allow class="org.bromo.pipeline.(jdk|ir|passes)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="spirv">
      <allow class="org.bromo.pipeline.(ir|spirv)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="analysis">
      <allow class="org.bromo.pipeline.(spirv|analysis)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="abi">
      <allow class="org.bromo.pipeline.(jdk|ir|spirv|abi)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="schedule">
      <allow class="org.bromo.pipeline.(jdk|ir|schedule)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="runtime">
      <allow class="org.bromo.pipeline.(host|jdk|ir|abi|schedule|runtime)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="emit">
      <allow class="org.bromo.pipeline.(jdk|ir|schedule|runtime|emit)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="jit">
      <allow class="org.bromo.pipeline.(host|jdk|ir|passes|schedule|runtime|emit|jit)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="trace">
      <allow class="org.bromo.pipeline.(ir|spirv|runtime|trace)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="format">
      <allow class="org.bromo.pipeline.(ir|abi|format)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="compressed">
      <allow class="org.bromo.pipeline.(ir|abi|runtime|format|compressed)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="shadow">
      <allow class="org.bromo.pipeline.(jdk|ir|abi|runtime|format|shadow)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="sampling">
      <allow class="org.bromo.pipeline.(jdk|ir|abi|runtime|trace|format|compressed|shadow|sampling)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="rays">
      <allow class="org.bromo.pipeline.(jdk|ir|abi|runtime|rays)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="lower">
      <allow class="org.bromo.pipeline.(ir|maths|spirv|analysis|abi|runtime|format|sampling|rays|lower)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="stage">
      <allow class="org.bromo.pipeline.(ir|spirv|analysis|abi|runtime|rays|lower|stage)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="sanitizer">
      <allow class="org.bromo.pipeline.(host|ir|spirv|analysis|abi|runtime|format|shadow|sampling|rays|lower|stage|sanitizer)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="tracer">
      <allow class="org.bromo.pipeline.(ir|spirv|abi|runtime|trace|format|sampling|rays|lower|stage|tracer)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="shader">
      <allow class="org.bromo.pipeline.(jdk|ir|spirv|analysis|abi|runtime|jit|lower|stage|sanitizer|tracer|shader)\.[A-Z].*" regex="true"/>
    </subpackage>
  </subpackage>

  <subpackage name="rasterizer">
    <disallow pkg="org.bromo.rasterizer"/>
    <subpackage name="state">
      <allow class="org.bromo.rasterizer.(state)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="workers">
      <allow class="org.bromo.rasterizer.(workers)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="spans">
      <allow class="org.bromo.rasterizer.(spans)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="transfer">
      <allow class="org.bromo.rasterizer.(workers|transfer)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="acceleration">
      <allow class="org.bromo.rasterizer.(workers|acceleration)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="compute">
      <allow class="org.bromo.rasterizer.(state|workers|compute)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="rays">
      <allow class="org.bromo.rasterizer.(workers|rays)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="tessellation">
      <allow class="org.bromo.rasterizer.(tessellation)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="geometry">
      <allow class="org.bromo.rasterizer.(state|workers|tessellation|geometry)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="fragment">
      <allow class="org.bromo.rasterizer.(state|workers|spans|geometry|fragment)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="draw">
      <allow class="org.bromo.rasterizer.(state|workers|geometry|fragment|draw)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="explain">
      <allow class="org.bromo.rasterizer.(state|geometry|fragment|draw|rays|explain)\.[A-Z].*" regex="true"/>
    </subpackage>
  </subpackage>

  <subpackage name="device">
    <disallow pkg="org.bromo.device"/>
    <subpackage name="structs">
      <allow class="org.bromo.device.(structs)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="capabilities">
      <allow class="org.bromo.device.(capabilities)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="handles">
      <allow class="org.bromo.device.(structs|handles)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="memory">
      <allow class="org.bromo.device.(capabilities|handles|memory)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="sync">
      <allow class="org.bromo.device.(handles|memory|sync)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="sparse">
      <allow class="org.bromo.device.(capabilities|handles|memory|sparse)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="resources">
      <allow class="org.bromo.device.(structs|capabilities|handles|memory|sparse|resources)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="hazards">
      <allow class="org.bromo.device.(structs|capabilities|handles|sync|resources|hazards)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="queue">
      <allow class="org.bromo.device.(capabilities|handles|memory|sync|sparse|resources|hazards|queue)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="query">
      <allow class="org.bromo.device.(structs|handles|sync|queue|query)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="acceleration">
      <allow class="org.bromo.device.(structs|capabilities|handles|resources|queue|query|acceleration)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="descriptors">
      <allow class="org.bromo.device.(structs|capabilities|handles|memory|resources|queue|acceleration|descriptors)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="transfer">
      <allow class="org.bromo.device.(structs|capabilities|handles|resources|queue|transfer)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="renderpass">
      <allow class="org.bromo.device.(structs|capabilities|handles|memory|resources|hazards|queue|transfer|renderpass)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="sanitizer">
      <allow class="org.bromo.device.(structs|capabilities|handles|memory|sync|resources|hazards|queue|transfer|renderpass|query|sanitizer)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="explain">
      <allow class="org.bromo.device.(handles|memory|resources|queue|transfer|renderpass|query|explain)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="logical">
      <allow class="org.bromo.device.(capabilities|handles|memory|sync|sparse|resources|queue|sanitizer|explain|logical)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="wsi">
      <allow class="org.bromo.device.(handles|sync|resources|queue|logical|wsi)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="pipelines">
      <allow class="org.bromo.device.(structs|capabilities|handles|resources|descriptors|renderpass|sanitizer|pipelines)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="recording">
      <allow class="org.bromo.device.(structs|capabilities|handles|memory|resources|queue|descriptors|renderpass|pipelines|recording)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="indirect">
      <allow class="org.bromo.device.(structs|capabilities|handles|memory|queue|pipelines|recording|indirect)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="commands">
      <allow class="org.bromo.device.(structs|capabilities|handles|memory|sync|sparse|resources|hazards|queue|acceleration|descriptors|transfer|renderpass|query|sanitizer|logical|wsi|pipelines|recording|indirect|commands)\.[A-Z].*" regex="true"/>
    </subpackage>
  </subpackage>

  <subpackage name="tools">
    <disallow pkg="org.bromo.tools"/>
    <file name="Main">
      <allow pkg="org.bromo.tools"/>
    </file>
    <subpackage name="cli">
      <allow class="org.bromo.tools.(cli)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="shaderc">
      <allow class="org.bromo.tools.(cli|shaderc)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="client">
      <allow class="org.bromo.tools.(cli|shaderc|client)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="amber">
      <allow class="org.bromo.tools.(cli|shaderc|client|amber)\.[A-Z].*" regex="true" local-only="true"/>
      <subpackage name="runner">
        <allow class="org.bromo.tools.(cli|shaderc|client|amber|amber.runner)\.[A-Z].*" regex="true"/>
      </subpackage>
    </subpackage>
    <subpackage name="render">
      <allow class="org.bromo.tools.(cli|shaderc|client|amber|amber.runner|render.demo|render)\.[A-Z].*" regex="true" local-only="true"/>
      <subpackage name="demo">
        <allow class="org.bromo.tools.(shaderc|client|render.demo)\.[A-Z].*" regex="true"/>
      </subpackage>
    </subpackage>
    <subpackage name="inspect">
      <allow class="org.bromo.tools.(cli|shaderc|inspect)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="explain">
      <allow class="org.bromo.tools.(cli|shaderc|client|amber|amber.runner|explain)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="replay">
      <allow class="org.bromo.tools.(cli|shaderc|client|amber|replay)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="compare">
      <allow class="org.bromo.tools.(cli|shaderc|client|amber|amber.runner|explain|replay|compare)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="cts">
      <allow class="org.bromo.tools.(cli|client|cts)\.[A-Z].*" regex="true"/>
    </subpackage>
    <subpackage name="bench">
      <allow class="org.bromo.tools.(cli|client|bench.scenes|bench)\.[A-Z].*" regex="true" local-only="true"/>
      <subpackage name="scenes">
        <allow class="org.bromo.tools.(cli|shaderc|render.demo|bench.scenes)\.[A-Z].*" regex="true"/>
      </subpackage>
    </subpackage>
    <subpackage name="doctor">
      <allow class="org.bromo.tools.(cli|shaderc|client|amber|amber.runner|bench.scenes|doctor)\.[A-Z].*" regex="true"/>
    </subpackage>
  </subpackage>
</import-control>
